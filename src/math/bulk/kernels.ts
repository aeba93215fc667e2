type Address = number;

/** The exports of `kernels/`, which describes them. */
export interface Kernels {
  readonly memory: WebAssembly.Memory;

  transpose(
    source: Address,
    sourceStride: number,
    target: Address,
    targetStride: number,
    rows: number,
    columns: number,
    scratch: Address,
  ): void;
  scale(data: Address, first: number, count: number, factors: Address, channels: number, inner: number): void;

  fillChecksumTables(tables: Address, polynomial: number): void;
  checksum(tables: Address, register: number, data: Address, length: number): number;
  shortenForChecksum(
    data: Address,
    words: number,
    degree: number,
    a: number,
    b: number,
    c: number,
    d: number,
  ): void;
  hash(data: Address, length: number): number;

  multiplyByRows(
    vectors: Address,
    count: number,
    matrix: Address,
    rows: number,
    depth: number,
    target: Address,
  ): void;

  greatestMagnitude(row: Address, count: number): number;
  stepsOfGrid(row: Address, count: number, greatest: number, limit: number): number;
  roundRow(row: Address, count: number, scale: number, limit: number, target: Address): void;
  squaredError(row: Address, count: number, scale: number, limit: number): number;
  productError(row: Address, count: number, scale: number, integers: Address, inputs: Address): number;
  roundRowWithFeedback(
    row: Address,
    count: number,
    scale: number,
    limit: number,
    target: Address,
    feedback: Address,
    spare: Address,
  ): void;
  toFloat16(row: Address, count: number, target: Address): void;

  factorCovariance(matrix: Address, width: number, floor: number, spare: Address): void;

  measureExtent(data: Address, count: number, totals: Address): void;
  measureHistogram(
    data: Address,
    count: number,
    stride: number,
    first: number,
    bins: number,
    totals: Address,
  ): void;
  measureRowDepth(data: Address, rows: number, length: number, ignored: number, totals: Address): void;
  measureSums(data: Address, rows: number, columns: number, totals: Address): void;
  measurePeaks(data: Address, rows: number, columns: number, totals: Address): void;
  measureProducts(data: Address, rows: number, columns: number, stride: number, totals: Address): void;
  gatherRuns(
    data: Address,
    starts: Address,
    rows: number,
    runs: number,
    length: number,
    target: Address,
    stride: number,
  ): void;
}
