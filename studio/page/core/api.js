const token = new URLSearchParams(location.search).get("token") ?? "";

/**
 * Sends a request of session.h, and throws what the server refuses.
 * @param {string} request
 * @param {object} body
 * @returns {Promise<{facts: any, content: Uint8ClampedArray<ArrayBuffer>}>}
 */
export async function ask(request, body = {}) {
    const options = { method: "POST", headers: { "X-Token": token }, body: JSON.stringify(body) };
    const response = await fetch(`api/${request}`, options).catch(() => {
        throw new Error("The studio has stopped. Run `pica200 studio` again, and open the address that it prints.");
    });
    if (!response.ok) throw new Error((await response.text()) || response.statusText);
    const bytes = new Uint8ClampedArray(await response.arrayBuffer());
    const lineEnd = bytes.indexOf(10);
    const facts = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
    if (facts.error) throw new Error(facts.error);
    return { facts, content: bytes.subarray(lineEnd + 1) };
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
