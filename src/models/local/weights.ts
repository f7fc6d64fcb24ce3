import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";

export type LlamaLibrary = typeof import("node-llama-cpp");

export async function llamaLibrary(): Promise<LlamaLibrary> {
  try {
    return await import("node-llama-cpp");
  } catch (error) {
    throw new UserError("Embedded models need node-llama-cpp. Install it with: npm install node-llama-cpp", {
      cause: error,
    });
  }
}

/** The path of a GGUF file. One named `hf:USER/REPO/FILE` is downloaded on first use. */
export async function weightsPath(id: string): Promise<string> {
  if (!id.startsWith("hf:")) {
    if (!existsSync(id)) throw new UserError(`There is no model file at ${id}. Give the path of a GGUF file.`);
    return id;
  }
  const directory = process.env.CREDENCE_MODELS || join(homedir(), ".cache", "credence", "models");
  const folder = join(directory, ...id.slice("hf:".length).split("/").slice(0, 2));
  const path = join(folder, basename(id));
  if (existsSync(path)) return path;
  const { createModelDownloader } = await llamaLibrary();
  try {
    const downloader = await createModelDownloader({
      modelUri: id,
      dirPath: folder,
      fileName: basename(id),
      showCliProgress: process.stdout.isTTY,
    });
    return await downloader.download();
  } catch (error) {
    throw new UserError(
      `Could not download ${id} (${messageOf(error)}).\nSave the file as ${path}, or use --model local:PATH.\n` +
        "Simulated agents work offline: npm start -- --model sim:noisy",
      { cause: error },
    );
  }
}
