import { entropy, topOption } from "../belief/belief.ts";
import { logLoss } from "../belief/scores.ts";
import { accuracyOf, type Outcome, type Section, truthOf } from "../report/section.ts";
import type { Manifest } from "../store/folder.ts";
import { findImage } from "../store/images.ts";
import type { ReplyEntry } from "../store/journal.ts";
import { choiceOf } from "../swarm/events.ts";
import { type QuestionList, type QuestionText, sittingOf, type Tag } from "./detail.ts";
import { createPacker, packsOf } from "./pack.ts";
import { type Answered, placedReplies, receiptsOf, repliesIn, type TurnReceipt } from "./replies.ts";
import { createShelf } from "./shelf.ts";
import { openTexts } from "./texts.ts";

/** The questions of a run, in packs. */
export interface Archive {
  /** Every `QuestionList`, in the order asked. */
  listings: string[];
  /** Each holds some `Detail`s. */
  parcels: string[];
  /** For each parcel, the places of its questions among the listings. */
  contents: string[];
  details: number;
}

export interface ArchiveOptions {
  hasText: boolean;
  lockedIn: readonly string[];
  /** For details, in characters before compression. */
  room?: number;
}

/** Enough for about 250,000 turns, in a page that can still be sent by mail. */
const ROOM = 12_000_000;
/** As much again for images, so that they crowd out no question. */
const IMAGE_ROOM = 12_000_000;
/** What a reply takes beside its text. */
const REPLY_SIZE = 130;
export const LISTED_CHARACTERS = 300;

/** A detail that lacks its replies and images, with the rest as JSON already, which takes far less memory. */
interface PendingDetail {
  place: number;
  json: string;
  images?: QuestionText["images"];
  answered?: Answered;
}

function listingOf(outcome: Outcome, text: QuestionText | undefined, isLockedIn: boolean): QuestionList {
  const { question: id, topic, collective, rounds, phase } = outcome;
  const answer = truthOf(outcome);
  const turns = rounds.flat();
  const tags: (Tag | false)[] = [
    answer === undefined ? "not graded" : accuracyOf(outcome, answer) === 0 && "wrong",
    isLockedIn && "locked in",
    turns.some(({ failure }) => failure) && "failed replies",
    turns.some(({ belief, failure }) => !belief && !failure) && "abstentions",
    turns.some(({ flips }) => flips) && "probed",
    phase === "evolved" && "held out",
  ];
  return {
    id,
    topic,
    text: text?.question?.slice(0, LISTED_CHARACTERS),
    confidence: collective[choiceOf(outcome) ?? topOption(collective)],
    logLoss: answer === undefined ? undefined : logLoss(collective, answer),
    tags: tags.filter((tag) => tag !== false),
  };
}

/** The room for images goes to the first drafts. */
function parcelsOf(dir: string, manifest: Manifest, drafts: readonly PendingDetail[]): Omit<Archive, "listings"> {
  const parcels = createPacker();
  const contents: number[][] = [];
  let room = IMAGE_ROOM;
  for (const { place, json, images, answered } of drafts) {
    const imageUrls = images?.map((image) => {
      const url = findImage(dir, image, room);
      room -= url?.length ?? 0;
      return url ?? null;
    });
    const replies = answered ? placedReplies(answered, manifest) : [];
    const parcel = parcels.add(`${json.slice(0, -1)},${JSON.stringify({ replies, imageUrls }).slice(1)}`);
    contents[parcel] ??= [];
    contents[parcel].push(place);
  }
  return { parcels: parcels.finish(), contents: packsOf(contents), details: drafts.length };
}

/** Lists every question. Where not every detail fits, it keeps those of the highest log-loss, known or expected. */
export function archiveSection(dir: string, manifest: Manifest, options: ArchiveOptions): Section<Archive> {
  const { hasText, lockedIn, room = ROOM } = options;
  const texts = hasText ? openTexts(dir) : undefined;
  const replies = (): Iterable<ReplyEntry> => (hasText ? repliesIn(dir) : []);
  const replySizes = new Map<string, number>();
  for (const { caller, result } of replies()) {
    replySizes.set(caller.question, (replySizes.get(caller.question) ?? 0) + result.text.length + REPLY_SIZE);
  }
  const listings = createPacker();
  const controls = new Map<string, { json: string; receipts: TurnReceipt[] }>();
  const shelf = createShelf<PendingDetail>(room);
  let count = 0;

  return {
    control(outcome) {
      const receipts = replySizes.has(outcome.question) ? receiptsOf(outcome, "control") : [];
      controls.set(outcome.question, { json: JSON.stringify(sittingOf(outcome, hasText)), receipts });
    },
    question(outcome) {
      const id = outcome.question;
      const [place, text, control, replySize] = [count++, texts?.take(id), controls.get(id), replySizes.get(id) ?? 0];
      const listing = listingOf(outcome, text, lockedIn.includes(id));
      listings.add(JSON.stringify(listing));
      controls.delete(id);
      shelf.offer(listing.logLoss ?? entropy(outcome.collective), () => {
        const sitting = sittingOf(outcome, hasText);
        const json = JSON.stringify({ text, sitting, control: control && JSON.parse(control.json) });
        const item: PendingDetail = { place, json, images: text?.images };
        if (replySize > 0) {
          const receipts = [...(control?.receipts ?? []), ...receiptsOf(outcome, "sitting")];
          item.answered = { id, options: text?.options, receipts, replies: [] };
        }
        return { item, size: json.length + replySize };
      });
    },
    event(event) {
      if (event.type === "asked") texts?.add(event.row);
    },
    finish() {
      texts?.close();
      const drafts = shelf.kept();
      const byId = new Map(drafts.flatMap(({ answered }) => (answered ? [[answered.id, answered]] : [])));
      for (const reply of replies()) byId.get(reply.caller.question)?.replies.push(reply);
      return { listings: listings.finish(), ...parcelsOf(dir, manifest, drafts) };
    },
  };
}
