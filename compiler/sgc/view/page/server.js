// Requests to sgc, one at a time.

export async function post(path, request = {}) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(request) });
  if (!response.ok) throw new Error(await response.text());
  const bytes = await response.arrayBuffer();
  const start = 4 + new DataView(bytes).getUint32(0, true);
  const answer = JSON.parse(new TextDecoder().decode(bytes.slice(4, start)));
  answer.array = (Type, [offset, length]) => new Type(bytes.slice(start + offset, start + offset + length));
  return answer;
}

// Jobs wait their turn. A later one takes the place of a waiting one with its key, so a slider never falls behind.
export class Queue {
  #waiting = new Map();
  #running = false;

  constructor(onError) {
    this.onError = onError;
  }

  add(key, job, { urgent = true } = {}) {
    this.#waiting.set(key ?? Symbol(), { job, urgent });
    if (!this.#running) this.#drain();
  }

  async #drain() {
    this.#running = true;
    const slow = setTimeout(() => document.body.classList.add("busy"), 300);
    while (this.#waiting.size > 0) {
      const all = [...this.#waiting];
      const [key, { job }] = all.find(([, entry]) => entry.urgent) ?? all[0];
      this.#waiting.delete(key);
      await job().catch(this.onError);
    }
    clearTimeout(slow);
    document.body.classList.remove("busy");
    this.#running = false;
  }
}
