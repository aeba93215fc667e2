/**
 * Lazy protobuf messages. A message is a range of its file, so what is not asked for is never decoded.
 * `pbf` checks no bounds, so every length and wire type is checked here before it is used.
 */

import { PbfReader, type PbfWriter } from "pbf";
import { ConversionError } from "../../support/errors.ts";
import type { Names } from "./names.ts";

const varint = 0;
const fixed64 = 1;
const delimited = 2;
const fixed32 = 5;
const longestVarint = 10;
/** No field has this number. */
const anyField = 0;
/** How an entry of a map starts when its key comes first. */
const keyTag = (1 << 3) | delimited;

export const copyAgain = "Copy, download or export the model again.";

export function damaged(detail: string, file?: string): never {
  throw new ConversionError(`the file is damaged or truncated: ${detail}`, { file, hint: copyAgain });
}

/** Reads varints and runs of bytes, one after another, from a range of a file. */
export class Cursor {
  readonly pbf: PbfReader;
  protected position: number;
  protected end: number;

  constructor(pbf: PbfReader, start: number, end: number) {
    this.pbf = pbf;
    this.position = start;
    this.end = end;
  }

  static over(bytes: Uint8Array): Cursor {
    return new Cursor(new PbfReader(bytes), 0, bytes.length);
  }

  get remaining(): number {
    return this.end - this.position;
  }

  /** A signed 64-bit varint, which is rounded beyond 2⁵³. */
  readInteger(): number {
    // Nearly every tag and length is one byte.
    const first = this.pbf.buf[this.position];
    if (first < 0x80 && this.position < this.end) {
      this.position++;
      return first;
    }
    this.pbf.pos = this.skipVarint();
    return this.pbf.readVarint(true);
  }

  /** A signed 64-bit varint, exactly. */
  readExactInteger(): number | bigint {
    const start = this.position;
    const rounded = this.readInteger();
    if (Number.isSafeInteger(rounded)) return rounded;
    const groups = this.pbf.buf.subarray(start, this.position);
    return BigInt.asIntN(
      64,
      groups.reduceRight((value, group) => (value << 7n) | BigInt(group & 0x7f), 0n),
    );
  }

  readBytes(length: number): Uint8Array {
    return this.pbf.buf.subarray(this.skip(length), this.position);
  }

  /** Returns where the bytes start. */
  skip(length: number): number {
    if (length < 0 || length > this.end - this.position) damaged("a record runs past its end");
    this.position += length;
    return this.position - length;
  }

  /** Returns where the varint starts. */
  protected skipVarint(): number {
    const { buf } = this.pbf;
    const start = this.position;
    let last = start;
    while (buf[last] >= 0x80 && last - start < longestVarint) last++;
    if (last >= this.end || last - start === longestVarint) damaged("a number has no end");
    this.position = last + 1;
    return start;
  }
}

/** Steps through a message's fields. The value of the current one may be read, or passed over for free. */
export class Fields extends Cursor {
  /** The number of the current field. */
  number = 0;
  private wireType = varint;
  /** Where the current field's value starts, and where it does once any length is left off. */
  private valueStart = 0;
  private payloadStart = 0;
  /** The one that the file's messages share. */
  private readonly probe: Fields;

  constructor(pbf: PbfReader, start: number, end: number, probe?: Fields) {
    super(pbf, start, end);
    this.probe = probe ?? this;
  }

  /** Starts anew, on another range of the same file. */
  moveTo(start: number, end: number): this {
    this.position = start;
    this.end = end;
    return this;
  }

  /** Goes to the next field, or to the next one of this number. Returns whether there is one. */
  next(number = anyField): boolean {
    const { buf } = this.pbf;
    const { end } = this;
    // Most of reading a model is spent here, so a tag of one byte and a varint of up to two are decoded in place.
    for (let start = this.position; start < end;) {
      const tag = buf[start];
      const wireType = tag & 0x87;
      const isLong = buf[start + 1] >= 0x80;
      const value = isLong ? (buf[start + 1] & 0x7f) | (buf[start + 2] << 7) : buf[start + 1];
      const valueEnd = start + (isLong ? 3 : 2);
      const fieldEnd = wireType === delimited ? valueEnd + value : valueEnd;
      if (
        tag < 8 ||
        (wireType !== delimited && wireType !== varint) ||
        !(value < 0x4000 && fieldEnd <= end)
      ) {
        this.position = start;
        this.step();
        if (number === anyField || number === this.number) return true;
        start = this.position;
      } else if (number === anyField || number === tag >> 3) {
        this.number = tag >> 3;
        this.wireType = wireType;
        this.valueStart = start + 1;
        this.payloadStart = wireType === delimited ? valueEnd : start + 1;
        this.position = fieldEnd;
        return true;
      } else {
        start = fieldEnd;
      }
    }
    this.position = end;
    return false;
  }

  integer(): number {
    const reader = this.at(varint);
    return this.position === this.valueStart + 1 ? reader.buf[this.valueStart] : reader.readVarint(true);
  }

  exactInteger(): number | bigint {
    this.at(varint);
    return this.packed().readExactInteger();
  }

  float(): number {
    return this.at(fixed32).readFloat();
  }

  fixed32(): number {
    return this.at(fixed32).readFixed32();
  }

  string(): string {
    return this.at(delimited).readString();
  }

  /** Where a string's bytes lie. */
  run(): { readonly bytes: Uint8Array; readonly start: number; readonly end: number } {
    return { bytes: this.at(delimited).buf, start: this.payloadStart, end: this.position };
  }

  message(): Message {
    this.at(delimited);
    return new Message(this.probe, this.payloadStart, this.position);
  }

  /** The bytes of a string or of numbers. One number is spelled the same whether or not it is packed. */
  payload(): Uint8Array {
    return this.pbf.buf.subarray(this.payloadStart, this.position);
  }

  /** The varints of a repeated field, packed or not. */
  packed(): Cursor {
    return new Cursor(this.pbf, this.payloadStart, this.position);
  }

  /** Whether this entry of a map has an ASCII `key`. Comparing bytes is far cheaper than decoding every key. */
  hasKey(key: string): boolean {
    const { buf } = this.pbf;
    const start = this.payloadStart;
    // `Message.string` would move the probe, which this may be.
    if (buf[start] !== keyTag || buf[start + 1] >= 0x80)
      return (this.message().find(1)?.string() ?? "") === key;
    if (buf[start + 1] !== key.length) return false;
    for (let at = 0; at < key.length; at++) if (buf[start + 2 + at] !== key.charCodeAt(at)) return false;
    return true;
  }

  private step(): void {
    const tag = this.readInteger();
    if (tag < 8 || tag > 0xffffffff) damaged("a field has no valid number");
    this.number = tag >>> 3;
    this.wireType = tag & 7;
    this.valueStart = this.position;
    this.payloadStart = this.skipValue();
  }

  private skipValue(): number {
    switch (this.wireType) {
      case delimited:
        return this.skip(this.readInteger());
      case varint:
        return this.skipVarint();
      case fixed32:
        return this.skip(4);
      case fixed64:
        return this.skip(8);
      default:
        return damaged("a field has no valid type");
    }
  }

  private at(wireType: number): PbfReader {
    if (this.wireType !== wireType) damaged("a field has the wrong type");
    this.pbf.pos = this.valueStart;
    return this.pbf;
  }
}

/** A message that has not been decoded. An absent field reads as protobuf's default. */
export class Message {
  /** Reads single values, and is not handed out. A file's messages share it, as making one takes longer than using it. */
  private readonly probe: Fields;
  private readonly start: number;
  private readonly end: number;

  constructor(probe: Fields, start: number, end: number) {
    this.probe = probe;
    this.start = start;
    this.end = end;
  }

  static of(bytes: Uint8Array): Message {
    return new Message(new Fields(new PbfReader(bytes), 0, 0), 0, bytes.length);
  }

  /** Another message in the same bytes. The caller checks that it lies within them. */
  part(start: number, end: number): Message {
    return new Message(this.probe, start, end);
  }

  fields(): Fields {
    return new Fields(this.probe.pbf, this.start, this.end, this.probe);
  }

  /** Stops at the first field of this number, so a name is found without stepping through what follows it. */
  find(number: number): Fields | undefined {
    const field = this.fields();
    return field.next(number) ? field : undefined;
  }

  /** What `read` makes of each field of this number. */
  all<T>(number: number, read: (field: Fields) => T): T[] {
    const values: T[] = [];
    const field = this.fields();
    while (field.next(number)) values.push(read(field));
    return values;
  }

  has(number: number): boolean {
    return this.probe.moveTo(this.start, this.end).next(number);
  }

  /** A string's number among `names`. */
  name(number: number, names: Names): number {
    const field = this.probe.moveTo(this.start, this.end);
    if (!field.next(number)) return names.numberOf(field.pbf.buf, 0, 0);
    const { bytes, start, end } = field.run();
    return names.numberOf(bytes, start, end);
  }

  integer(number: number): number {
    const field = this.probe.moveTo(this.start, this.end);
    return field.next(number) ? field.integer() : 0;
  }

  string(number: number): string {
    const field = this.probe.moveTo(this.start, this.end);
    return field.next(number) ? field.string() : "";
  }

  strings(number: number): string[] {
    const values: string[] = [];
    for (const field = this.probe.moveTo(this.start, this.end); field.next(number);)
      values.push(field.string());
    return values;
  }

  child(number: number): Message {
    const field = this.probe.moveTo(this.start, this.end);
    return field.next(number) ? field.message() : new Message(this.probe, 0, 0);
  }

  children(number: number): Message[] {
    const values: Message[] = [];
    for (const field = this.probe.moveTo(this.start, this.end); field.next(number);)
      values.push(field.message());
    return values;
  }

  /** A repeated integer field, exactly. */
  integers(number: number): (number | bigint)[] {
    const values: (number | bigint)[] = [];
    for (const field = this.fields(); field.next(number);) {
      const run = field.packed();
      while (run.remaining > 0) values.push(run.readExactInteger());
    }
    return values;
  }

  /** One value of a `map<string, Message>` field, by a key in ASCII. */
  lookup(number: number, key: string): Message | undefined {
    const field = this.probe.moveTo(this.start, this.end);
    while (field.next(number)) if (field.hasKey(key)) return field.message().child(2);
    return undefined;
  }

  /** A `map<string, Message>` field. */
  messageMap(number: number): Map<string, Message> {
    return new Map(this.children(number).map((entry) => [entry.string(1), entry.child(2)]));
  }

  /** A `map<string, string>` field. */
  stringMap(number: number): Map<string, string> {
    return new Map(this.children(number).map((entry) => [entry.string(1), entry.string(2)]));
  }
}

/** `pbf` rounds past 2⁵³, so the groups of seven bits go in one at a time, each as the byte that it is. */
export function writeInteger(writer: PbfWriter, number: number, value: bigint): void {
  writer.writeTag(number, varint);
  writer.realloc(10);
  let rest = BigInt.asUintN(64, value);
  for (; rest >= 0x80n; rest >>= 7n) writer.buf[writer.pos++] = Number(rest & 0x7fn) | 0x80;
  writer.buf[writer.pos++] = Number(rest);
}
