import { ref } from "vue"
import { api, data, insist, type Schemas } from "@/api/client"

export const account = ref<Schemas["Account"]>()

export async function loadAccount() {
  account.value = await insist(() => data(api.GET("/api/account")))
}
