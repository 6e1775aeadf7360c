import { t } from "@/i18n"
import type { MenuItem } from "@/ui/menu"
import { clipSelection, editClips, selectedClips } from "./clipActions"
import { editNotes, gridOf, noteSelection, transpose } from "./noteActions"
import type { Studio, Tool } from "./studio"

/** What the editing keys do, to notes or to clips. */
export interface Selection {
  isEmpty: boolean
  canPaste: boolean
  span(): [start: number, end: number]
  selectAll(): void
  clear(): void
  remove(): void
  copy(): void
  paste(): void
  duplicate(): void
  nudge(steps: number): void
}

interface Command {
  /** The first is the one that menus show. */
  keys: string[]
  run(studio: Studio): unknown
  when?(studio: Studio): boolean
}

const selection = (studio: Studio) => (studio.focus.value === "notes" ? noteSelection : clipSelection)(studio)
const hasSelection = (studio: Studio) => !selection(studio).isEmpty
const hasNotes = (studio: Studio) => studio.notes.value.rows.length > 0
const inNotes = (studio: Studio) => studio.focus.value === "notes" && hasSelection(studio)
const view = (studio: Studio) => (studio.focus.value === "notes" ? studio.roll : studio.timeline)
const tool = (name: Tool, key: string): Command => ({ keys: [key], run: ({ prefs }) => (prefs.tool = name) })
const onSelection = (keys: string[], run: (picked: Selection) => unknown): Command => ({
  keys,
  when: hasSelection,
  run: (studio) => run(selection(studio)),
})

function trackSwitch(name: "mute" | "solo", key: string): Command {
  return {
    keys: [key],
    when: ({ track }) => !!track.value,
    run: ({ editor, track }) =>
      editor.send(() => [{ op: "update_track", track_id: track.value!.id, [name]: !track.value![name] }], ""),
  }
}

/** With notes selected, up and down transpose them. Otherwise they choose the next track. */
function vertical(key: string, semitones: number): Command {
  return {
    keys: [key],
    run(studio) {
      if (inNotes(studio)) return transpose(studio, semitones)
      const next = studio.song.tracks[studio.song.tracks.indexOf(studio.track.value!) - semitones]
      if (next) studio.choose(next.id)
    },
  }
}

/** With a selection, left and right nudge it. Otherwise they move the playhead by a bar. */
function horizontal(key: string, steps: number): Command {
  return {
    keys: [key],
    run(studio) {
      if (hasSelection(studio)) return selection(studio).nudge(steps)
      const tick = Math.round(studio.player.tick.value)
      studio.player.seek(steps > 0 ? studio.song.bars.at(tick).end : studio.song.bars.at(tick - 1).start)
    },
  }
}

function resize(key: string, steps: number): Command {
  return {
    keys: [key],
    when: inNotes,
    run: (studio) =>
      editNotes(studio, (picked) => ({ op: "resize_notes", ...picked, ticks: steps * gridOf(studio, 0) })),
  }
}

function loop(studio: Studio) {
  const { loop } = studio.kept
  const [start, end] = hasSelection(studio) ? selection(studio).span() : [loop.start, loop.end]
  const range = hasSelection(studio)
    ? { start: studio.song.bars.at(start).start, end: studio.song.bars.at(end - 1).end }
    : { start, end }
  Object.assign(loop, range, { isOn: !loop.isOn || range.start !== loop.start || range.end !== loop.end })
}

export const COMMANDS = {
  play: { keys: ["Space"], run: ({ player }) => (player.isPlaying.value ? player.pause() : player.play()) },
  stop: { keys: ["Shift+Space"], run: ({ player }) => player.stop() },
  record: { keys: ["R"], run: ({ recorder }) => recorder.toggle() },
  capture: { keys: ["Shift+R"], run: ({ recorder }) => recorder.capture() },
  keys: { keys: ["B"], run: ({ recorder: { prefs } }) => (prefs.keys = !prefs.keys) },
  toStart: { keys: ["Home"], run: ({ player }) => player.seek(0) },
  loop: { keys: ["L"], run: loop },
  metronome: { keys: ["K"], run: ({ prefs }) => (prefs.metronome = !prefs.metronome) },
  follow: { keys: ["F"], run: ({ prefs }) => (prefs.follow = !prefs.follow) },
  mute: trackSwitch("mute", "M"),
  solo: trackSwitch("solo", "S"),
  undo: { keys: ["Ctrl+Z"], run: ({ editor }) => editor.undo() },
  redo: { keys: ["Ctrl+Y", "Ctrl+Shift+Z"], run: ({ editor }) => editor.redo() },
  cut: onSelection(["Ctrl+X"], (picked) => [picked.copy(), picked.remove()]),
  copy: onSelection(["Ctrl+C"], (picked) => picked.copy()),
  paste: { keys: ["Ctrl+V"], when: (studio) => selection(studio).canPaste, run: (studio) => selection(studio).paste() },
  duplicate: onSelection(["Ctrl+D"], (picked) => picked.duplicate()),
  remove: onSelection(["Delete", "Backspace"], (picked) => picked.remove()),
  selectAll: { keys: ["Ctrl+A"], run: (studio) => selection(studio).selectAll() },
  deselect: onSelection(["Escape"], (picked) => picked.clear()),
  left: horizontal("←", -1),
  right: horizontal("→", 1),
  up: vertical("↑", 1),
  down: vertical("↓", -1),
  octaveUp: { keys: ["Shift+↑"], when: inNotes, run: (studio) => transpose(studio, 12) },
  octaveDown: { keys: ["Shift+↓"], when: inNotes, run: (studio) => transpose(studio, -12) },
  shorter: resize("Shift+←", -1),
  longer: resize("Shift+→", 1),
  quantize: {
    keys: ["Q"],
    when: hasNotes,
    run: (studio) =>
      editNotes(
        studio,
        (picked) => ({
          op: "quantize",
          ...picked,
          grid: gridOf(studio, 0),
          strength: studio.prefs.strength / 100,
          swing: studio.prefs.swing,
        }),
        true,
      ),
  },
  humanize: {
    keys: ["H"],
    when: hasNotes,
    run: (studio) => editNotes(studio, (picked) => ({ op: "humanize", ...picked, seed: Date.now() }), true),
  },
  legato: {
    keys: ["G"],
    when: hasNotes,
    run: (studio) => editNotes(studio, (picked) => ({ op: "legato", ...picked }), true),
  },
  split: {
    keys: ["E"],
    run: (studio) =>
      editClips(studio, (ids) => ({ op: "split_clips", ids, tick: Math.round(studio.player.tick.value) })),
  },
  join: {
    keys: ["J"],
    when: (studio) => selectedClips(studio).length > 1,
    run: (studio) => editClips(studio, (ids) => ({ op: "join_clips", ids })),
  },
  muteClips: {
    keys: ["Shift+M"],
    run: (studio) =>
      editClips(studio, (ids, [{ mute }]) => ids.map((clip_id) => ({ op: "update_clip", clip_id, mute: !mute }))),
  },
  draw: tool("draw", "1"),
  select: tool("select", "2"),
  paint: tool("paint", "3"),
  erase: tool("erase", "4"),
  switchFocus: {
    keys: ["N"],
    run: ({ focus, prefs }) => ([focus.value, prefs.panel] = [focus.value === "notes" ? "clips" : "notes", "notes"]),
  },
  zoomIn: { keys: ["+", "="], run: (studio) => view(studio).zoom(1.4) },
  zoomOut: { keys: ["-"], run: (studio) => view(studio).zoom(1 / 1.4) },
  zoomToFit: {
    keys: ["Z"],
    when: ({ song }) => song.end > 0,
    run(studio) {
      const [start, end] = hasSelection(studio) ? selection(studio).span() : [0, studio.song.end]
      view(studio).fit(start, end + (end - start) * 0.03)
    },
  },
  help: { keys: ["?"], run: ({ showsKeys }) => (showsKeys.value = true) },
} satisfies Record<string, Command>

export type CommandName = keyof typeof COMMANDS
const commands: Record<CommandName, Command> = COMMANDS

export function commandItems(studio: Studio, ...names: CommandName[]): MenuItem[] {
  return names.map((name) => ({
    label: t(`command.${name}`),
    keys: commands[name].keys[0],
    disabled: commands[name].when?.(studio) === false,
    run: () => commands[name].run(studio),
  }))
}

export const commandFor = (keys: string): Command | undefined =>
  Object.values(commands).find((command) => command.keys.includes(keys))
