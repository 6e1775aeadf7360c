<script setup lang="ts">
import { addWords } from "@/i18n"
import PreferenceForm from "./PreferenceForm.vue"
</script>

<script lang="ts">
addWords("persona", {
  title: ["Persona", "人设"],
  persona: ["How the agent should behave", "智能体应如何表现"],
  personaHint: [
    "Its manner, and what it should always or never do. It reads this in every chat.",
    "它的语气，以及必须做或不能做的事。每次对话都会读到。",
  ],
})
</script>

<template>
  <PreferenceForm section="persona" :fields="[{ name: 'persona', type: 'long' }]" />
</template>
