import { z } from 'zod';
import { observes } from './method.ts';

/** An idle timeout in seconds, where 0 means never and undefined means unknown. */
const seconds = z.number().min(0).optional();

export const doctorMethods = {
  'doctor.facts': observes(
    {},
    {
      windows: z.string(),
      node: z.string(),
      arch: z.string(),
      /** The session is shown through Remote Desktop. */
      remote: z.boolean(),
      /** The agent's mandatory level, such as 0x2000 for a normal program and 0x3000 for an elevated one. */
      integrity: z.int().optional(),
      autologon: z.object({
        enabled: z.boolean(),
        /** The registry has a value for the password, which every user can read. The agent does not read it. */
        plainPassword: z.boolean(),
        /** A legal notice must be accepted before the logon. */
        banner: z.boolean(),
        remaining: z.int().optional(),
      }),
      /** The timeouts on mains power. */
      idle: z.object({ sleep: seconds, hibernate: seconds, display: seconds }),
      lock: z.object({ screenSaver: seconds, policy: seconds }),
    },
  ),
  /** How far UI Automation works: not at all, to start but not to answer, for trees only, or with patterns too. */
  'doctor.uia': observes({}, { level: z.enum(['missing', 'silent', 'trees', 'patterns']) }),
};
