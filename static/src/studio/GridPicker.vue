<script setup lang="ts">
import { Magnet } from "@lucide/vue"
import { t } from "@/i18n"
import { GRIDS } from "./grids"

const grid = defineModel<string>()
</script>

<template>
  <label class="row" :title="t('grid.snap')">
    <Magnet :size="14" class="dim" aria-hidden="true" />
    <select v-model="grid" :aria-label="t('grid.snap')">
      <option v-for="(_, name) in GRIDS" :key="name" :value="name">
        {{ name.includes("/") ? name : t(`grid.${name}`) }}
      </option>
    </select>
  </label>
</template>
