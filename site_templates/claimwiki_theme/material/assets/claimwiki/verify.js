// Checks one revision against the signed log, with the browser's own cryptography.
// docs/record-format.md describes the files that it reads.
(() => {
  const { element, say, root } = window.claimwiki;
  const button = document.querySelector(".cw-verify");
  if (!button) return;
  const panel = document.querySelector(".cw-verdict");
  const page = button.dataset.page;
  const number = Number(button.dataset.revision);

  /** Nothing can be said either way. */
  class CannotCheck extends Error {}

  const utf8 = (text) => new TextEncoder().encode(text);
  const text = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const fromBase64 = (encoded) => Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0));
  const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

  async function sha256(...parts) {
    const joined = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
    parts.reduce((at, part) => (joined.set(part, at), at + part.length), 0);
    return new Uint8Array(await crypto.subtle.digest("SHA-256", joined));
  }

  async function load(file) {
    const reply = await fetch(new URL(`record/${file}`, root), { cache: "no-store" }).catch(() => {});
    if (!reply?.ok) throw new CannotCheck(say("cannot_load", { file }));
    return new Uint8Array(await reply.arrayBuffer());
  }

  function lines(bytes) {
    const found = [];
    for (let start = 0, end; start < bytes.length; start = end + 1) {
      end = bytes.indexOf(10, start);
      if (end < 0) end = bytes.length;
      found.push(bytes.subarray(start, end));
    }
    return found;
  }

  /** RFC 6962. Pairing from the left and carrying an odd node up gives the same tree. */
  async function treeRoot(leaves) {
    let level = await Promise.all(leaves.map((leaf) => sha256([0], leaf)));
    while (level.length > 1) {
      const above = [];
      for (let at = 0; at < level.length; at += 2) {
        above.push(at + 1 < level.length ? sha256([1], level[at], level[at + 1]) : level[at]);
      }
      level = await Promise.all(above);
    }
    return level[0];
  }

  async function isSigned(note, key) {
    const [, name, id, encoded] = key.match(/^([^+]+)\+([^+]+)\+(.+)$/);
    const publicKey = await crypto.subtle
      .importKey("raw", fromBase64(encoded).subarray(1), "Ed25519", false, ["verify"])
      .catch((error) => {
        throw error.name === "NotSupportedError" ? new CannotCheck(say("cannot_ed25519")) : error;
      });
    const cut = note.lastIndexOf("\n\n");
    const signatures = note
      .slice(cut + 2)
      .split("\n")
      .filter((line) => line.startsWith(`— ${name} `))
      .map((line) => fromBase64(line.split(" ")[2]))
      .filter((bytes) => hex(bytes.subarray(0, 4)) === id);
    const body = utf8(note.slice(0, cut + 1));
    const good = await Promise.all(
      signatures.map((bytes) => crypto.subtle.verify("Ed25519", publicKey, bytes.subarray(4), body)),
    );
    return note.startsWith(`${name}\n`) && good.length > 0 && good.every(Boolean);
  }

  /** A file that cannot be parsed fails its check. */
  async function holds(check) {
    try {
      return Boolean(await check());
    } catch (error) {
      if (error instanceof CannotCheck) throw error;
      return false;
    }
  }

  async function check() {
    if (location.protocol === "file:") throw new CannotCheck(say("cannot_file"));
    if (!window.crypto?.subtle) throw new CannotCheck(say("cannot_http"));
    const names = [`pages/${page}/${number}.json`, "log/entries.jsonl", "log/checkpoint", "log/key"];
    const [revision, log, checkpoint, key] = await Promise.all(names.map(load));
    const leaves = lines(log);
    const [, size, signedRoot] = text(checkpoint).split("\n");
    let index = -1;
    let entry = null;
    await holds(() => {
      index = leaves.findIndex((leaf) => {
        entry = JSON.parse(text(leaf));
        return entry.type === "revision" && entry.page === page && entry.revision === number;
      });
    });
    const digest = hex(await sha256(revision));
    const passed = {
      hash: index >= 0 && entry.sha256 === digest && entry.approval?.sha256 === digest,
      log: await holds(async () => {
        const sameRoot = hex(await treeRoot(leaves)) === hex(fromBase64(signedRoot));
        return index >= 0 && size === String(leaves.length) && sameRoot;
      }),
      signature: await holds(() => isSigned(text(checkpoint), text(key).trim())),
    };
    return { passed, key: text(key).trim(), place: { index: index + 1, size: leaves.length } };
  }

  function report({ passed, key, place }) {
    const intact = Object.values(passed).every(Boolean);
    const steps = Object.entries(passed).map(([name, good]) =>
      element("li", { "data-passed": good }, say(`${good ? "check" : "failed"}_${name}`, place)),
    );
    const details = intact ? [element("code", {}, key), element("p", {}, say("caveat"))] : [];
    const verdict = element("strong", {}, say(intact ? "passed" : "failed"));
    show(intact ? "passed" : "failed", verdict, element("ul", {}, ...steps), ...details);
  }

  function show(state, ...children) {
    const offline = element("a", { href: new URL("wiki/verify/index.html", root) }, say("offline"));
    panel.dataset.state = state;
    panel.replaceChildren(...children, offline);
  }

  button.addEventListener("click", async () => {
    panel.dataset.state = "checking";
    panel.textContent = say("checking");
    try {
      report(await check());
    } catch (error) {
      show("not_checked", element("p", {}, error.message));
    }
  });
})();
