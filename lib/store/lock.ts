import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { join, toNamespacedPath } from "node:path";
import process from "node:process";
import { getSystemErrorName } from "node:util";
import type * as Koffi from "koffi";
// Deno downloads only the packages that are imported. This fetches koffi, and leaves its native code for the first lock.
import "koffi/package.json" with { type: "json" };
import { reasonOf } from "./files.ts";

/** Locks a file, and gives the function that unlocks it. It gives nothing if the file is locked already. */
type TryLock = (file: string) => (() => void) | undefined;

let tryLock: TryLock | undefined;

/**
 * Keeps other work out of a folder, whether in this process or another. The system frees the lock if its holder dies.
 * No `node:` module can lock a file, so the system's own function is called.
 */
export function lock(folder: string, busy: string): Disposable {
  const file = join(folder, "lock");
  let unlock: ReturnType<TryLock>;
  try {
    tryLock ??= (process.platform === "win32" ? windowsLock : posixLock)(loadKoffi());
    unlock = tryLock(file);
  } catch (cause) {
    throw new Error(`Cannot lock ${file}: ${reasonOf(cause)}`, { cause });
  }
  if (!unlock) throw new Error(busy);
  return { [Symbol.dispose]: unlock };
}

/** Whatever stops it, koffi says only that it cannot find its native module. */
function loadKoffi(): typeof Koffi {
  try {
    return createRequire(import.meta.url)("koffi");
  } catch (cause) {
    throw new Error("the native module of the package koffi did not load. Under Deno, it needs --allow-ffi", { cause });
  }
}

/** It must be flock, which version 0.1.0 uses too: on Linux, the locks of fcntl do not see it. */
function posixLock(koffi: typeof Koffi): TryLock {
  const LOCK_EX = 2;
  const LOCK_NB = 4;
  const LOCK_UN = 8;
  const flock = koffi.load(null).func("int flock(int fd, int operation)");
  return (file) => {
    const descriptor = openSync(file, "a");
    const unlock = () => {
      flock(descriptor, LOCK_UN); // Closing is not enough while a child process that is being started shares the file.
      closeSync(descriptor);
    };
    if (flock(descriptor, LOCK_EX | LOCK_NB) === 0) return unlock;
    const errno = koffi.errno();
    closeSync(descriptor);
    if (errno === constants.errno.EAGAIN) return undefined;
    throw new Error(`the file system answered ${getSystemErrorName(-errno)}`);
  };
}

/** Windows has no flock. There, a file that is opened without sharing cannot be open anywhere else. */
function windowsLock(koffi: typeof Koffi): TryLock {
  const GENERIC_WRITE = 0x40000000;
  const OPEN_ALWAYS = 4;
  const SHARING_VIOLATION = 32;
  const kernel = koffi.load("kernel32.dll");
  const open = kernel.func("intptr_t __stdcall CreateFileW(str16, uint32, uint32, void *, uint32, uint32, void *)");
  const close = kernel.func("int __stdcall CloseHandle(intptr_t)");
  const lastError = kernel.func("uint32 __stdcall GetLastError()");
  return (file) => {
    const handle = open(toNamespacedPath(file), GENERIC_WRITE, 0, null, OPEN_ALWAYS, 0, null);
    if (handle !== -1) return () => close(handle);
    const code = lastError();
    if (code === SHARING_VIOLATION) return undefined;
    throw new Error(`Windows answered with error ${code}`);
  };
}
