import { type Answer, type Failure, labelIn, type Marking } from "../../analysis/failures.ts";
import { badge, card, type Content, fold, html, line, table, topic } from "../../text/html.ts";
import { counted } from "../../text/numbers.ts";

/** The most rows that are shown of one kind, the most kinds, and the most labels of a matrix. */
const MOST = 40;

/** What the best prompt still gets wrong: by kind, as a confusion matrix, and where the target looks wrong. */
export function failuresView({ answers, labels, failures }: Marking): Content {
  if (failures.length === 0) return null;
  const kinds = [...Map.groupBy(failures, ({ kind }) => kind)];
  const doubtful = failures.filter(({ doubtful }) => doubtful);
  return card(
    "What still fails",
    line(
      `The best prompt is wrong on ${failures.length} of the ${
        counted(answers.length, "training and calibration example")
      } ` +
        "that it answered. No test example is shown, so a prompt that you mend from these can still be tested fairly.",
    ),
    kinds.slice(0, MOST).map(([kind, own]) => fold([`${own.length} × `, html`<bdi>${kind}</bdi>`], rowsView(own))),
    kinds.length > MOST && line(`failureTable() has ${counted(kinds.length - MOST, "more kind")}.`),
    labels && confusion(answers, labels),
    doubtful.length > 0 && [
      topic("Doubtful targets.", "Every prompt gave the same other reply to these, though most like them are right."),
      rowsView(doubtful),
    ],
  );
}

function rowsView(failures: readonly Failure[]): Content {
  const rows = failures.slice(0, MOST).map(({ id, input, target, reply }) => [id, input, target, reply]);
  return [
    table(["id", "input", "target", "reply"], rows),
    failures.length > MOST && line(`failureTable() has ${failures.length - MOST} more.`),
  ];
}

function confusion(answers: readonly Answer[], labels: readonly string[]): Content {
  const pairs = answers.map((answer) => ({ target: answer.target, given: labelIn(answer, labels) }));
  const rows = labels.filter((label) => pairs.some(({ target }) => target === label));
  const columns = [...labels, undefined].filter((label) => pairs.some(({ given }) => given === label));
  if (rows.length > MOST) return null;
  const cell = (row: string, column?: string) => {
    const count = pairs.filter(({ target, given }) => target === row && given === column).length;
    return count > 0 && badge(`${count}`, row === column ? "good" : "bad");
  };
  return [
    topic("Confusion.", "A row is a target, and a column is the label that was given."),
    table(
      ["", ...columns.map((label) => label ?? "(none)")],
      rows.map((row) => [row, ...columns.map((column) => cell(row, column))]),
    ),
  ];
}
