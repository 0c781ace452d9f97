export { type ArchiveKind, kindByName } from './archive-names.ts';
export { forEachConcurrently, KeyedSlots } from './concurrency.ts';
export { FileError, fileError, unlessMissing } from './errors.ts';
export { withLock } from './lock.ts';
export { loadPeer, MissingPeerError } from './peer.ts';
export { namingFailures, readChunks } from './read.ts';
export { openReplacement, type Replacement, replaceFile } from './replace.ts';
export { GzipError, unpacked, unpackedText } from './unpack.ts';
