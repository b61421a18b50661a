// Entry point of the stop switch's thread. Every agent starts it, so it loads as little as it can.
import { parentPort, workerData } from 'node:worker_threads';
import { runPanel } from './native/panel.ts';
import type { PanelSetup } from './model/panel.ts';

const setup: PanelSetup = workerData;
if (parentPort) runPanel(setup, parentPort);
