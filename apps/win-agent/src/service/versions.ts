function parts(version: string): { release: string; preview: string } {
  const [, release = '', preview = ''] = /^([^-+]*)-?([^+]*)/.exec(version) ?? [];
  return { release, preview };
}

/** In the order of semantic versions: by number, and a preview before its release. */
export function isNewer(version: string, than: string): boolean {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const [a, b] = [parts(version), parts(than)];
  const previews = a.preview && b.preview ? compare(a.preview, b.preview) : b.preview.length - a.preview.length;
  return (compare(a.release, b.release) || previews) > 0;
}
