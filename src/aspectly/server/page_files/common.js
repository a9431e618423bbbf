export const $ = (selector) => document.querySelector(selector);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Answers with the server's JSON. A refusal is shown to the user, and gives null.
export async function call(method, path, body) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if ($("#token").value) headers.Authorization = `Bearer ${$("#token").value.trim()}`;
  try {
    const response = await fetch(`v1/${path}`, { method, headers, body: isFile ? body : JSON.stringify(body) });
    const answer = response.status === 204 ? {} : await response.json();
    const needsToken = response.status === 401;
    if (needsToken) $("#token-field").hidden = false;
    $("#problem").textContent = response.ok ? "" : needsToken ? "Enter the token, then try again." : answer.detail;
    return response.ok ? answer : null;
  } catch {
    $("#problem").textContent = "The server did not answer. It may have stopped, or the file may be past its limit.";
    return null;
  }
}
