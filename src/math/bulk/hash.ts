import { Workspace } from "./workspace.ts";

/** Equal bytes have equal hashes, and others seldom do. */
export function hashOf(bytes: Uint8Array): number {
  const workspace = Workspace.lease(bytes.length);
  workspace.bytesAt(0, bytes.length).set(bytes);
  const hash = workspace.kernels.hash(0, bytes.length);
  workspace.release();
  return hash;
}
