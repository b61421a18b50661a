/**
 * What may be recorded of a program that a client asked for. A name that was not found may be a whole command line, and
 * all of an address but its scheme may hold a password or a token.
 */
export function recordableProgram(asked: string, result: { program: string } | undefined): string {
  const name = result?.program ?? asked.trim().split(/\s/, 1).join('');
  return /^\s*[a-z][\w+.-]+:/i.exec(name)?.[0] ?? name;
}
