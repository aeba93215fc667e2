// The SIMD kernels, in AssemblyScript. They keep no data of their own, so the caller lays out the whole memory.

export * from "./checksums";
export * from "./factoring";
export * from "./products";
export * from "./rounding";
export * from "./statistics";
export * from "./weights";
