import { access } from "./token.ts";

export class ApiError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export const hasCode = (error: unknown, ...codes: string[]) =>
  error instanceof ApiError && codes.includes(error.code);

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const { token } = access.get();
  const headers = { ...init.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`/api${path}`, { ...init, headers, cache: "no-store" }).catch((error) => {
    throw init.signal?.aborted ? error : new ApiError("unreachable", "Decant's server does not answer.");
  });
  if (response.ok) return response;
  if (response.status === 401 && token === access.get().token) access.set({ token, isRefused: true });
  const body = await response.json().catch(() => ({}));
  throw new ApiError(body.code ?? "internal_error", body.error ?? `The server answered ${response.status}.`);
}

/** A list repeats its name. What is unset is left out. */
export function queryString(params: object): string {
  const pairs = Object.entries(params).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => [name, String(one)]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

export async function get<T>(path: string, params: object = {}, signal?: AbortSignal): Promise<T> {
  return (await request(path + queryString(params), { signal })).json();
}

export async function post<T>(path: string, body: object = {}, signal?: AbortSignal): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body), signal })).json();
}
