import { BroadcastChannel, receiveMessageOnPort } from "node:worker_threads";
import type { SiteSettings } from "../../config/settings.js";
import { broadcast } from "../../threads/link.js";
import { recordSettingsOf } from "./settings.js";

export interface RecordRead {
  readonly collection: string;
  readonly id: string;
}

/** A record was replaced, or a whole collection was imported or dropped. */
export type RecordChange =
  | { readonly kind: "update"; readonly collection: string; readonly id: string }
  | { readonly kind: "import" | "drop"; readonly collection: string; readonly id?: undefined };

/** It runs on the main thread, after the fact. What it throws or rejects with is logged. */
export interface RecordListener {
  readonly read?: (event: RecordRead) => unknown;
  readonly change?: (event: RecordChange) => unknown;
}

export function defineRecordListener(listener: RecordListener): RecordListener {
  return listener;
}

function channelName({ stateFolder }: SiteSettings): string {
  return `imago record reads ${stateFolder}`;
}

/** Tells the listeners of a read, from a step. */
export function notifyRead(context: { readonly site: SiteSettings }, collection: string, id: string): void {
  notifySiteRead(context.site, collection, id);
}

/** The same, on any thread, for code that has only the site's settings. */
export function notifySiteRead(site: SiteSettings, collection: string, id: string): void {
  if (recordSettingsOf(site).hearsReads) broadcast(channelName(site), { collection, id } satisfies RecordRead);
}

/** Hears the reads of every thread until the result is called, which first delivers those that are on their way. */
export function hearReads(site: SiteSettings, hear: (read: RecordRead) => void): () => void {
  const channel = new BroadcastChannel(channelName(site)).unref();
  channel.onmessage = ({ data }) => hear(data);
  // Node takes a BroadcastChannel here, though its types leave that out.
  const waiting = () => receiveMessageOnPort(channel as never);
  return () => {
    for (let read = waiting(); read; read = waiting()) hear(read.message);
    channel.close();
  };
}
