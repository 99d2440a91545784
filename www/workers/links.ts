// Channels between hosts, which spare a message its stop at the hub. A channel costs as much as several
// messages, so the hub links two hosts only for a repeat, once it has seen them talk.
import { type HostRequest, headerOf, type Link, type Reply, type Share } from "./protocol.js";
import type { Port } from "./rpc.js";

const MOST_LINKS = 256;
/** The place of the receiver in a header. */
const TO = 3;

/** Firefox copies whatever crosses a MessageChannel, and WebKit takes it through another process. */
const areChannelsQuick = (): boolean =>
  typeof Worker === "undefined" || navigator.userAgent.includes("Chrome/");

/** Gives each pair of hosts the ends of a channel. No message of the coming run may be on its way. */
export function linkHosts(pairs: [Share, Share][]): void {
  if (!areChannelsQuick() || pairs.length > MOST_LINKS) return;
  for (const [one, other] of pairs) {
    const { port1, port2 } = new MessageChannel();
    const hand = ({ host }: Share, { first, end }: Share, port: MessagePort): void =>
      host.port.postMessage({ link: { first, end, port } } satisfies HostRequest, [port]);
    hand(one, other, port1);
    hand(other, one, port2);
  }
}

/** A host's port to the hub, behind which messages take a link where there is one. */
export function withLinks(hub: Port): Port {
  /** By the participant that it leads to. */
  let links: MessagePort[] = [];
  /** From the barrier until the hub's order to start again: the messages that have overtaken that order. */
  let early: { data: unknown }[] | undefined;
  let hasSent = false;
  const port: Port = {
    onmessage: null,
    postMessage(message, transfer = []) {
      let link: Port | MessagePort | undefined;
      if (message instanceof ArrayBuffer) {
        link = links[headerOf(message)[TO]];
        hasSent ||= link !== undefined;
      } else if ("atBarrier" in (message as Reply)) early = [];
      (link ?? hub).postMessage(message, transfer);
    },
  };
  const add = ({ first, end, port: link }: Link): void => {
    link.onmessage = (event) => (early ? early.push(event) : port.onmessage?.(event));
    for (let participant = first; participant < end; participant++) links[participant] = link;
  };
  hub.onmessage = (event) => {
    const request = event.data as HostRequest | ArrayBuffer;
    let overtaking: typeof early;
    if (request === "unload") {
      for (const link of links) link?.close();
      [links, early] = [[], undefined];
    } else if (request === "ping" && hasSent) {
      // The hub has not seen this work, and would take the silence for a deadlock.
      hasSent = false;
      hub.postMessage({ beat: true } satisfies Reply);
    } else if (typeof request === "object") {
      if ("link" in request) return add(request.link);
      if ("rewind" in request || "again" in request) [overtaking, early] = [early, undefined];
    }
    port.onmessage?.(event);
    for (const message of overtaking ?? []) port.onmessage?.(message);
  };
  return port;
}
