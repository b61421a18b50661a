import { z } from 'zod';
import { invalid } from '../../replies/reply.ts';
import { byteCount, pathName } from '../../replies/system-faults.ts';
import { count } from '../../replies/text.ts';
import { stating, verified } from '../../replies/verdict.ts';
import { defineTool } from '../define-tool.ts';
import { PLAIN_STEP, recordChanges } from '../traits.ts';
import { localAccess, serverFiles } from '../transfer/confinement.ts';
import { download, upload } from '../transfer/copy.ts';

export const transferTool = defineTool({
  name: 'Transfer',
  description:
    'Copies a file or folder between this server and Windows. Repeat to resume. A final slash on the destination means into that folder.',
  safety: { readOnly: false, destructive: true, idempotent: false, openWorld: false },
  input: {
    mode: z.enum(['upload', 'download']).describe('upload: local to remote'),
    local: z.string().max(4096).describe('On the server, e.g. dist/app.zip'),
    remote: z.string().max(32_767).describe('On Windows; relative to the Desktop'),
    overwrite: z.boolean().default(false),
  },
  paths: () => ({ remote: 'target' }),
  fanOut: ({ mode }) => {
    if (mode === 'upload') return 'writes';
    throw invalid(
      'a download from several hosts would write them all to one local path. Download from one at a time, each to a path of its own.',
    );
  },
  step: {
    ...PLAIN_STEP,
    rehearsable: false,
    localFile: ({ local, mode }) => ({ path: local, written: mode !== 'upload' }),
  },
  recording: recordChanges(),
  async run({ mode, ...request }, context) {
    const access = await localAccess(context.settings, context.client);
    const closed = await serverFiles(context.settings.privatePaths);
    const done = await (mode === 'upload' ? upload : download)({ ...request, serverFiles: closed }, access, context);
    const what = done.isFolder ? `${count(done.files, 'file')}, ${byteCount(done.bytes)},` : byteCount(done.bytes);
    return stating(
      verified(
        `${mode}ed ${what} from ${pathName(done.from)} to ${pathName(done.to)}. ${done.isFolder ? 'The checksums match' : `SHA-256 ${done.sha256}`}.`,
      ),
      done.resumedAt > 0 ? `It resumed after the ${byteCount(done.resumedAt)} that had arrived earlier.` : undefined,
      done.skipped > 0
        ? `Left out: ${count(done.skipped, 'item')} (links, devices, or Deskwire's own config and keys).`
        : undefined,
    );
  },
});
