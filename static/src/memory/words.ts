import { addWords, t, te } from "@/i18n"

addWords("memory", {
  search: ["Search your memory", "搜索记忆"],
  nothing: ["Nothing in memory bears on that.", "记忆中没有相关内容。"],
  facts: ["Facts", "事实"],
  pages: ["Pages", "页面"],
  documents: ["Documents", "文档"],
  activity: ["Activity", "动态"],
  pending: ["Is this right?", "这些对吗？"],
  keep: ["Keep", "保留"],
  forget: ["Forget", "忘记"],
  sure: ["Forget “{text}” everywhere? This cannot be undone.", "在所有地方忘记“{text}”？此操作无法撤销。"],
  tell: ["Something to remember about you", "写下一条关于你的事"],
  add: ["Remember", "记住"],
  more: ["Show older", "显示更早的"],
  noFacts: [
    "Tell the agent what you play and like, here or in a chat.",
    "在这里或对话中告诉智能体你演奏什么、喜欢什么。",
  ],
  learns: ["Draw facts from what I write in chats", "从我在对话中写的内容提取事实"],
  page: ["Page", "页面"],
  persona: ["Persona", "人设"],
  profile: ["Profile", "个人资料"],
  insights: ["Insights", "心得"],
  text: ["Text", "内容"],
  textHint: ["Markdown. What you delete here is forgotten.", "Markdown。在这里删除的内容会被忘记。"],
  addDocument: ["Add a document", "添加文档"],
  noDocuments: [
    "Add lyrics, manuals or notes, as text, Markdown or PDF.",
    "添加歌词、手册或笔记（文本、Markdown 或 PDF）。",
  ],
  characters: ["{count} characters", "{count} 个字符"],
  queue: ["Queue", "队列"],
  waiting: ["Waiting", "等待中"],
  retrying: ["To try again", "待重试"],
  dead: ["Given up", "已放弃"],
  items: ["Passages", "段落"],
  embedded: ["With embeddings", "已生成向量"],
  byKeywords: [
    "Search is by keywords. An embedding model adds meaning.",
    "目前按关键词检索。添加向量模型可按语义检索。",
  ],
  byMeaning: ["Search is by keywords and by meaning, with {model}.", "按关键词和语义检索，模型为 {model}。"],
  run: ["Run now", "立即处理"],
  discard: ["Discard what was given up", "清除已放弃的任务"],
  events: ["Events", "事件"],
  noEvents: ["Nothing has happened yet.", "还没有任何事件。"],
})
addWords("memoryKind", {
  said: ["You said", "你说过"],
  reply: ["Reply", "回复"],
  fact: ["Fact", "事实"],
  page: ["Page", "页面"],
  document: ["Document", "文档"],
  extract: ["Drawing facts", "提取事实"],
  embed: ["Embedding", "生成向量"],
  condense: ["Condensing", "精简页面"],
  kept: ["Kept", "已保留"],
  pending: ["Asked you", "待确认"],
  dropped: ["Dropped a doubtful fact", "丢弃了存疑的事实"],
  forgotten: ["Forgot a fact", "忘记了一条事实"],
  condensed: ["Condensed", "已精简"],
  edited: ["Edited", "已编辑"],
  added: ["Added", "已添加"],
})

/** A project's page goes by the project's title. */
export const titleOf = (page: string) =>
  ["persona", "profile", "insights"].includes(page) ? t(`memory.${page}`) : page
export const kindOf = (kind: string) => (te(`memoryKind.${kind}`) ? t(`memoryKind.${kind}`) : kind)
