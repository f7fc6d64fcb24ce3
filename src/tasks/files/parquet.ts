import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { messageOf, UserError } from "../../base/errors.ts";
import { readBytes } from "../../base/files.ts";
import { sum } from "../../base/numbers.ts";
import { checkRowCount, checkSize } from "./limits.ts";
import { entryAt, type Sheet } from "./sheet.ts";

/** A 64-bit integer arrives as a BigInt, which every reading of a value takes as it does a number. */
export async function readParquet(path: string): Promise<Sheet> {
  const file = new Uint8Array(readBytes(path)).buffer;
  try {
    const metadata = parquetMetadata(file);
    checkRowCount(path, Number(metadata.num_rows));
    checkSize(`${path}, once unpacked,`, sum(metadata.row_groups.map((group) => Number(group.total_byte_size))));
    const rows = await parquetReadObjects({ file, metadata, compressors });
    return { path, container: "Parquet", entries: rows.map((row, index) => entryAt(index + 1, row)) };
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`${path} is not a whole Parquet file (${messageOf(error)}). Download it again.`);
  }
}
