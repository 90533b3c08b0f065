// In a kernel, any table that a cell ends in should show. Each module that gives users tables imports this one.
import { ColumnTable } from "arquero";
import { displayAs, inKernel } from "../output/kernel.ts";
import { tableView } from "./tables.ts";

if (inKernel()) displayAs(ColumnTable.prototype, tableView);
