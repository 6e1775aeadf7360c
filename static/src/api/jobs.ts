import { shallowRef } from "vue"
import { api, data, type Schemas } from "./client"
import { onNews } from "./news"

export type Job = Schemas["JobOut"]

/** A job that follows the server. */
export function useJob(onEnd?: (job: Job) => unknown) {
  const job = shallowRef<Job>()
  const params = () => ({ params: { path: { id: job.value!.id } } })

  async function refresh() {
    if (job.value?.state !== "running") return
    const now = await data(api.GET("/api/jobs/{id}", params()))
    if (job.value?.id !== now.id || job.value.state !== "running") return
    job.value = now
    if (now.state !== "running") onEnd?.(now)
  }

  onNews("jobs", refresh)
  return {
    job,
    follow: (started: Job) => ((job.value = started), refresh()),
    cancel: () => data(api.POST("/api/jobs/{id}/cancel", params())),
  }
}
