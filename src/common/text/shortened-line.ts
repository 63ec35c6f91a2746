const MIB = 1024 * 1024;
const MAX_LINE_BYTES = 8 * MIB;
// A line's first long string stays longer than any command that is parsed. Those after it keep only their start.
const KEPT_OF_FIRST = MIB + 1024;
const KEPT_OF_LATER = 4096;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;
const HEX_DIGITS = 4;
const CUT_MARK = '\u0000cut';

/** The UTF-8 size that a string had before `ShortenedLine` cut it. */
export function originalBytes(text: string): number {
  const mark = text.endsWith(CUT_MARK) ? text.lastIndexOf(' ') : -1;
  return mark < 0 ? Buffer.byteLength(text) : Number.parseInt(text.slice(mark), 10) || 0;
}

/** Collects a line of JSON piece by piece. A very long string keeps its start, and a note of its size. */
export class ShortenedLine {
  private readonly kept = Buffer.allocUnsafeSlow(MAX_LINE_BYTES);
  private length = 0;
  /** Until then, the line is only copied. */
  private isLong = false;
  /** The decoded size of the open string so far; -1 between strings. */
  private size = -1;
  private limit = 0;
  private isCut = false;
  private isEscaped = false;
  private digitsLeft = 0;
  private codeUnit = 0;

  add(piece: Buffer): void {
    if (!this.isLong && this.length + piece.length <= KEPT_OF_FIRST) {
      this.length += piece.copy(this.kept, this.length);
      return;
    }
    if (!this.isLong) {
      const start = this.kept.subarray(0, this.length);
      this.isLong = true;
      this.length = 0;
      // Nothing in it is cut, so each byte is written back to its own place.
      this.scan(start);
    }
    this.scan(piece);
  }

  private scan(piece: Buffer): void {
    for (let index = 0; index < piece.length; index++) {
      const byte = piece[index] as number;
      if (this.size < 0) this.betweenStrings(byte);
      else if (this.isEscaped || this.digitsLeft > 0) this.inEscape(byte);
      else this.inString(byte);
      if (!this.isCut && this.length < MAX_LINE_BYTES) this.kept[this.length++] = byte;
    }
  }

  /** Ends the line and gives its text; `undefined` if it is too long even so. */
  take(): string | undefined {
    const text = this.length < MAX_LINE_BYTES ? this.kept.toString('utf8', 0, this.length) : undefined;
    Object.assign(this, { length: 0, isLong: false, size: -1, isCut: false, isEscaped: false, digitsLeft: 0 });
    return text;
  }

  private betweenStrings(byte: number): void {
    if (byte !== QUOTE) return;
    this.size = 0;
    this.limit = this.length < KEPT_OF_FIRST ? KEPT_OF_FIRST : KEPT_OF_LATER;
  }

  private inString(byte: number): void {
    if (byte === QUOTE) {
      if (this.isCut)
        this.length += this.kept.write(JSON.stringify(` ${this.size}${CUT_MARK}`).slice(1, -1), this.length);
      this.size = -1;
      this.isCut = false;
      return;
    }
    if (this.size++ >= this.limit) this.isCut = true;
    this.isEscaped = byte === BACKSLASH;
  }

  private inEscape(byte: number): void {
    if (this.isEscaped) {
      this.isEscaped = false;
      this.digitsLeft = byte === LETTER_U ? HEX_DIGITS : 0;
      this.codeUnit = 0;
      return;
    }
    this.codeUnit = this.codeUnit * 16 + Number.parseInt(String.fromCharCode(byte), 16);
    // The backslash has been counted as one byte.
    if (--this.digitsLeft === 0) this.size += utf8Size(this.codeUnit) - 1;
  }
}

// Each half of a surrogate pair stands for two of its character's four bytes.
function utf8Size(codeUnit: number): number {
  if (codeUnit < 0x80) return 1;
  return codeUnit < 0x800 || (codeUnit >= 0xd800 && codeUnit <= 0xdfff) ? 2 : 3;
}
