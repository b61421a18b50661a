// deskwire serve --plugin examples/time-plugin.mjs
import { DeskwireError, defineTool, z } from 'deskwire';

export default defineTool({
  name: 'GetTime',
  description: 'The current date and time in an IANA time zone.',
  input: { zone: z.string().max(100).describe('Such as Europe/Berlin or UTC') },
  annotations: { readOnlyHint: true, openWorldHint: false },
  run({ zone }) {
    if (!isZone(zone))
      throw new DeskwireError('InvalidArgument', `${JSON.stringify(zone)} is not a time zone. ${advice(zone)}`);
    // Swedish dates are written as in ISO 8601.
    const time = new Date().toLocaleString('sv-SE', { timeZone: zone, timeZoneName: 'longOffset' });
    return `${time.replace('−', '-')} in ${zone}`;
  },
});

/** @param {string} timeZone Intl accepts more names than it lists, such as Asia/Kolkata, Europe/Kyiv and UTC. */
function isZone(timeZone) {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

/** @param {string} wanted Tries its last part as a city in each region, and then as a part of any listed name. */
function advice(wanted) {
  const words = wanted
    .normalize('NFD')
    .replace(/\p{M}|.*\//gu, '')
    .trim()
    .toLowerCase()
    .split(/[\s_]+/);
  const city = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('_');
  const listed = Intl.supportedValuesOf('timeZone');
  const regions = new Set(listed.map((zone) => zone.slice(0, zone.lastIndexOf('/') + 1)));
  const exact = [...regions].map((region) => region + city).filter(isZone);
  const near = exact.length > 0 ? exact : listed.filter((zone) => zone.toLowerCase().includes(city.toLowerCase()));
  return city && near.length > 0 ? `Did you mean ${near.slice(0, 5).join(' or ')}?` : 'Pass one like Europe/Berlin.';
}
