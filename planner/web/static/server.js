// The server knows the rules. The page only asks.

const PATIENCE_MS = 30_000;
const FORBIDDEN = 403;

// With --lan, the page lies below a token, and each start of the server makes a new one.
const hasToken = location.pathname !== "/";
const OLD_TOKEN = "this address is out of date, so nothing has changed. Scan the new code that virus-planner play shows";
const NO_ANSWER = "the server does not answer, so nothing has changed. "
  + (hasToken ? "If it has been started again, scan the new code" : "Is virus-planner play still running?");

// Its status is null if no answer came.
class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

// A Blob is sent as it is, anything else as JSON, and nothing by GET.
export async function ask(route, body) {
  const isJson = !(body instanceof Blob);
  const post = {
    method: "POST",
    headers: { "Content-Type": isJson ? "application/json" : "application/octet-stream" },
    body: isJson ? JSON.stringify(body) : body,
  };
  let response, answer;
  try {
    response = await fetch("api/" + route, { ...(body && post), signal: AbortSignal.timeout(PATIENCE_MS) });
    answer = response.status === FORBIDDEN ? { error: OLD_TOKEN } : await response.json();
  } catch {
    throw new Refusal(NO_ANSWER, null);
  }
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

// This arrives even if the page is being closed.
export function notify(route) {
  navigator.sendBeacon("api/" + route);
}
