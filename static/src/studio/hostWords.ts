import type { Player } from "@/audio/player"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"

export const hostWords = ({ state, progress = 0, detail = "" }: Player["host"]["value"]) =>
  t(`status.host.${state}`, { percent: Math.round(progress * 100), detail: inOwnLanguage(detail) })
