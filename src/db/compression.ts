import { constants, zstdCompressSync, zstdDecompressSync } from "node:zlib";

const COMPRESS = {
  params: { [constants.ZSTD_c_compressionLevel]: 3, [constants.ZSTD_c_checksumFlag]: 1 },
};

export const compress = (bytes: Uint8Array): Buffer => zstdCompressSync(bytes, COMPRESS);

/** With the size known, the result is written once rather than joined from pieces. */
export const decompress = (data: Uint8Array | ArrayBuffer, size = 0): Buffer =>
  zstdDecompressSync(data instanceof ArrayBuffer ? new Uint8Array(data) : data, {
    chunkSize: Math.max(size + 1, constants.Z_DEFAULT_CHUNK),
  });
