<script setup lang="ts">
import { computed, ref, watch } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { t, when } from "@/i18n"
import { titleOf } from "./words"

type Fact = Schemas["FactOut"]

const { memory } = defineProps<{ memory: Schemas["MemoryOverview"] }>()
const [draft, older] = [ref(""), ref<Fact[]>([])]
const kept = computed(() => [...memory.facts, ...older.value])
watch(
  () => memory.counts.facts,
  () => (older.value = []),
)

const at = ({ id }: Fact) => ({ params: { path: { id } } })
const keep = (fact: Fact) => data(api.POST("/api/memory/facts/{id}/keep", at(fact)))
const forget = (fact: Fact) =>
  confirm(t("memory.sure", { text: fact.text })) && data(api.DELETE("/api/memory/facts/{id}", at(fact)))
const learn = (learns: boolean) => data(api.PATCH("/api/memory", { body: { learns } }))

async function add() {
  await data(api.POST("/api/memory/facts", { body: { text: draft.value } }))
  draft.value = ""
}

async function showOlder() {
  const params = { query: { before: kept.value.at(-1)!.id } }
  older.value.push(...(await data(api.GET("/api/memory/facts", { params }))))
}
</script>

<template>
  <form class="row" @submit.prevent="add">
    <input
      v-model="draft"
      class="grow"
      required
      maxlength="300"
      :aria-label="t('memory.tell')"
      :placeholder="t('memory.tell')"
    />
    <button class="primary">{{ t("memory.add") }}</button>
  </form>
  <template v-for="(facts, name) in { pending: memory.pending, facts: kept }" :key="name">
    <section v-if="facts.length" class="stack" :aria-label="t(`memory.${name}`)">
      <h2>
        {{ t(`memory.${name}`) }} <span class="badge">{{ memory.counts[name] }}</span>
      </h2>
      <div v-for="fact in facts" :key="fact.id" class="box row">
        <div class="grow words">
          <p>{{ fact.text }}</p>
          <p v-if="fact.quote !== fact.text" class="dim">
            <q>{{ fact.quote }}</q>
          </p>
          <p class="dim small">
            {{ titleOf(fact.page) }} · {{ Math.round(100 * fact.confidence) }}% · {{ when(fact.created) }}
          </p>
        </div>
        <button v-if="name === 'pending'" class="primary" @click="keep(fact)">{{ t("memory.keep") }}</button>
        <button class="filled" @click="forget(fact)">{{ t("memory.forget") }}</button>
      </div>
    </section>
  </template>
  <button v-if="kept.length < memory.counts.facts" class="filled" @click="showOlder">{{ t("memory.more") }}</button>
  <p v-if="!kept.length && !memory.pending.length" class="empty box">{{ t("memory.noFacts") }}</p>
  <label class="row dim">
    <input type="checkbox" :checked="memory.learns" @change="learn(!memory.learns)" />{{ t("memory.learns") }}
  </label>
</template>
