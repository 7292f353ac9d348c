// Records come from anywhere, and a control character in one must not reach a terminal as a command.

const CONTROLS_BUT_LAYOUT = /[^\P{Cc}\n\t]/gu;

/** Only for a terminal: in a comment or a CDATA section, a reference does not stand for its character. */
export function printableXml(xml: string): string {
  return xml.replace(CONTROLS_BUT_LAYOUT, (control) => `&#${control.charCodeAt(0)};`);
}

/** `JSON.stringify` leaves the controls above U+007E as they are. */
export function jsonText(value: unknown): string {
  const escaped = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value, null, 2).replace(CONTROLS_BUT_LAYOUT, escaped)}\n`;
}
