import { encodePicture, type Picture, type PictureRequest } from '../../desktop/capture/encode.ts';
import type { Lender } from '../../system/clipboard-loan.ts';
import type { ShellRequest, StartMenuEntry } from '../../model/programs.ts';
import type { Job } from './messages.ts';
import type { Native } from '../../native/load.ts';

export type HelperJobs = {
  lend(text: string, job: Job): Promise<void>;
  expectRead(input: undefined): Promise<void>;
  wasRead(input: undefined): Promise<boolean>;
  endLoan(mayStillPaste: boolean): ReturnType<Lender['end']>;
  startMenu(input: undefined): StartMenuEntry[];
  open(request: ShellRequest): number | undefined;
  print(input: { handle: number; request: PictureRequest }): Promise<Picture | undefined>;
};

/** Work that needs a window, a single-threaded apartment or another program's goodwill. */
export function helperJobs(native: Native, lender: Lender): HelperJobs {
  return {
    lend: (text, { signal }) => lender.lend(text, signal),
    expectRead: () => lender.expectRead(),
    wasRead: () => lender.wasRead(),
    endLoan: (mayStillPaste) => lender.end(mayStillPaste),
    startMenu: native.listStartMenu,
    open: native.shellOpen,
    async print({ handle, request }) {
      using frame = native.printWindow(handle, request.area);
      // Windows that draw with the GPU may report success and draw nothing.
      return frame && !frame.blank ? await encodePicture(frame, request) : undefined;
    },
  };
}
