import { runFormsApp } from '../fixtures/forms/app.ts';

runFormsApp();
