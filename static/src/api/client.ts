import createClient from "openapi-fetch"
import { language, t } from "@/i18n"
import type { components, paths } from "./schema"

export type Schemas = components["schemas"]

/** The server answered, and said no. Any other error may pass if the request is sent again. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message)
  }
}

export const api = createClient<paths>()
api.use({
  onRequest({ request }) {
    request.headers.set("X-CSRFToken", /atri_csrf=(\w+)/.exec(document.cookie)?.[1] ?? "")
    request.headers.set("Accept-Language", language.value)
  },
  onResponse({ response }) {
    if (response.status === 401) location.reload()
  },
})

export async function data<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call.catch(() => Promise.reject(new Error(t("status.unreachable"))))
  if (response.ok) return data as T
  const message = (error as { detail?: string })?.detail ?? t("status.failed", { status: response.status })
  throw response.status > 501 ? new Error(message) : new Refusal(message, response.status)
}

/** For a request that carries an idempotency key: sends it until the server answers. */
export async function insist<T>(send: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await send()
    } catch (error) {
      if (error instanceof Refusal) throw error
      await new Promise((resolve) => setTimeout(resolve, 500))
    }
  }
}

export function upload(file: File) {
  const form = new FormData()
  form.set("file", file)
  return { body: { file: "" }, bodySerializer: () => form }
}

export const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-")
