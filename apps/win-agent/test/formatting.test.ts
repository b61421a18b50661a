import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isFormatted, numberIn } from '../src/desktop/input/formatting.ts';

const ENGLISH = { decimal: '.' };
const GERMAN = { decimal: ',' };

test.for([
  ['5550104477', '(555) 010-4477'],
  ['555-010-4477', '(555) 010-4477'],
  ['555.010.4477', '555 010 4477'],
  ['4712345678', '+47 12 34 56 78'],
  ['12345', '12345-____'],
  ['01022024', '01.02.2024'],
  ['1/2/2024', '01/02/2024'],
  ['1250', '12:50'],
  ['ab12cd', 'AB-12-CD'],
  ['straße', 'STRASSE'],
  [' padded ', 'padded'],
  ['', '(___) ___-____'],
  ['1234.5', '1,234.50'],
  ['1234.5', '1.234,50 €'],
  ['1234567', "1'234'567"],
  ['1234567', '12,34,567.00'],
  ['1234', '$1,234.00'],
  ['-5', '($5.00)'],
  ['-5', '-$5'],
  ['.5', '0.50'],
  ['50', '50 %'],
  ['7', '007'],
  ['12', '12 px'],
  ['-0', '0.00'],
  ['12345678901234567890', '12,345,678,901,234,567,890'],
] as const)('%j shown as %j is only formatted', ([given, shown]) => {
  expect(isFormatted(given, shown, ENGLISH)).toBe(true);
});

test.for([
  ['AB-12', '12'],
  ['12-34', '1234'],
  ['12.5', '125'],
  ['1250', '12.50'],
  ['125', '12.5_'],
  ['1234', '1.234'],
  ['12.30', '12:30'],
  ['12.345', '12.35'],
  ['-5', '5'],
  ['5', '-5'],
  ['5', '(5)'],
  ['5', '.5'],
  ['5', '50'],
  ['0.5', '50%'],
  ['5 kg', '5 g'],
  ['$5', '€5'],
  ['01234', '1234'],
  ['+4712345678', '4712345678'],
  ['5550109988', '(555) 010-998_'],
  ['55501099881', '(555) 010-9988'],
  ['5550109988', '1 (555) 010-9988'],
  ['1/2/2024', '12/20/24__'],
  ['12', '12 Main'],
  ['12', '12---'],
  ['hello', 'hello.'],
  ['alot', 'a lot'],
  ['a b', 'ab'],
  ['a1@b.com', 'a1.b.com'],
  ['a1.b', 'a1..b'],
  ['Zoë', 'Zoe'],
  ['', '-'],
  ['', '0'],
  ['x', ''],
  ['12345678901234567890', '12,345,678,901,234,567,891'],
] as const)('%j shown as %j has lost, changed or gained content', ([given, shown]) => {
  expect(isFormatted(given, shown, ENGLISH)).toBe(false);
});

test('the locale decides whether a lone separator sets off thousands', () => {
  expect([isFormatted('1234', '1.234', GERMAN), isFormatted('1234', '1,234', GERMAN)]).toEqual([true, false]);
  expect([isFormatted('1.5', '1,50', GERMAN), isFormatted('1.5', '15,00', GERMAN)]).toEqual([true, false]);
  expect(isFormatted('1.234', '1.234,00', GERMAN)).toBe(false);
  expect([numberIn('1,500', '.'), numberIn('1,500', ','), numberIn('-.5', '.'), numberIn('many', '.')]).toEqual([
    1500,
    1.5,
    -0.5,
    undefined,
  ]);
});

test("a mask's own letters and digits are known from the empty field", () => {
  const masked = { ...ENGLISH, blank: 'ID-1___' };
  expect([isFormatted('234', 'ID-1234', ENGLISH), isFormatted('234', 'ID-1234', masked)]).toEqual([false, true]);
  expect([isFormatted('24', 'ID-12_4', masked), isFormatted('1234', 'ID-1123', masked)]).toEqual([false, false]);
});

test('a number in the format of a locale is that number, and no other', () => {
  const cents = fc.integer({ min: -1e11, max: 1e11 });
  fc.assert(
    fc.property(
      cents,
      cents,
      fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'sv-SE'),
      (one, other, locale) => {
        const format = new Intl.NumberFormat(locale, { minimumFractionDigits: 2 });
        const surroundings = { decimal: format.formatToParts(0).find(({ type }) => type === 'decimal')!.value };
        const fits = (shown: number) => isFormatted(String(one / 100), format.format(shown / 100), surroundings);
        expect([fits(one), fits(other), fits(10 * one), fits(-one)]).toEqual([
          true,
          one === other,
          one === 0,
          one === 0,
        ]);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
