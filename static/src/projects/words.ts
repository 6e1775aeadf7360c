import { addWords } from "@/i18n"

addWords("sharing", {
  share: ["Share", "共享"],
  title: ["Who has this project", "谁可以使用此工程"],
  about: [
    "A viewer can listen, export and duplicate. An editor can also change the song.",
    "查看者可以试听、导出和复制。编辑者还可以修改歌曲。",
  ],
  alone: [
    "There is nobody to share with yet. The owner invites people under Settings, Members.",
    "还没有可共享的人。所有者可在设置的“成员”中邀请他人。",
  ],
  none: ["No access", "无权限"],
  owner: ["Owner", "所有者"],
  editor: ["Editor", "编辑者"],
  viewer: ["Viewer", "查看者"],
  from: ["shared by {owner}", "由 {owner} 共享"],
  leave: ["Leave", "退出"],
  sureLeave: ["Leave “{title}”? Only its owner can share it again.", "要退出“{title}”吗？只有其所有者能再次共享。"],
  purge: ["Delete for good", "永久删除"],
  surePurge: ["Delete “{title}” for good? This cannot be undone.", "要永久删除“{title}”吗？此操作无法撤销。"],
  here: ["Also here: {names}", "同时在线：{names}"],
  viewOnly: ["View only", "仅查看"],
  viewing: ["You can view and play this project, but not change it.", "你可以查看和播放此工程，但不能修改。"],
})
