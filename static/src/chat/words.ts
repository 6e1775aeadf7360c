import { addWords, t, te } from "@/i18n"

export const toolName = (name: string) => (te(`tool.${name}`) ? t(`tool.${name}`) : name)
export const thinkingChoices = () =>
  ["usual", "off", "low", "medium", "high"].map((name): [string, string] => [name, t(`thinking.${name}`)])

addWords("thinking", {
  usual: ["Usual thinking", "默认思考"],
  off: ["No thinking", "不思考"],
  low: ["Low thinking", "轻度思考"],
  medium: ["Medium thinking", "中度思考"],
  high: ["High thinking", "深度思考"],
})
addWords("mode", { agent: ["Agent", "执行"], plan: ["Plan", "规划"], chat: ["Chat", "聊天"] })
addWords("run", {
  active: ["Working…", "处理中…"],
  asking: ["Waits for you", "等你回应"],
  waiting: ["Waits for its agents…", "等待子智能体…"],
  done: ["Done", "已完成"],
  failed: ["Failed", "失败"],
  stopped: ["Stopped", "已停止"],
})
addWords("tool", {
  ask_user: ["Question", "提问"],
  change_mode: ["Change of mode", "切换模式"],
  todo: ["To-do list", "待办"],
  goal: ["Goal", "目标"],
  retrieve_tool_result: ["Read on", "继续读取"],
  delegate: ["Delegate", "委派"],
  task_result: ["Agent's report", "子智能体报告"],
  message_agent: ["Message to an agent", "给子智能体的消息"],
})
addWords("slash", {
  new: ["Start a new chat", "新建对话"],
  model: ["List the models, or choose one", "列出或选择模型"],
  mode: ["Choose the mode", "选择模式"],
  goal: ["Keep the agent working until something is true", "让智能体持续工作直到达成目标"],
  compact: ["Summarise the chat so far", "总结目前的对话"],
  clear: ["Let the model forget this chat", "让模型忘记这段对话"],
  context: ["Show how full the model's window is", "查看上下文占用"],
  cost: ["Show what this chat has used", "查看本对话的用量"],
  agents: ["List the subagents", "列出子智能体"],
  help: ["List the commands", "列出命令"],
})
addWords("chat", {
  all: ["Chats", "对话列表"],
  noChats: ["No chats found.", "没有找到对话。"],
  title: ["Title", "标题"],
  fork: ["Fork", "分叉"],
  forkHere: ["Fork from here", "从这里分叉"],
  exportMd: ["Export as Markdown", "导出为 Markdown"],
  exportJson: ["Export as JSON", "导出为 JSON"],
  openPage: ["Open as a page", "在页面中打开"],
  openSong: ["Open the song", "打开歌曲"],
  older: ["Earlier messages", "更早的消息"],
  retry: ["Try again", "重试"],
  edit: ["Edit and send again", "编辑后重新发送"],
  copy: ["Copy", "复制"],
  timeline: ["Timeline", "时间线"],
  calls: ["{count} tool calls", "{count} 次工具调用"],
  failures: ["{count} failed", "{count} 次失败"],
  summary: ["Earlier messages were summarised", "更早的消息已被总结"],
  cleared: ["The model has forgotten what came before", "模型已忘记此前的内容"],
  attach: ["Attach a file", "添加附件"],
  detach: ["Remove {name}", "移除{name}"],
  image: ["Attached image", "附带的图片"],
  model: ["Model", "模型"],
  mode: ["Mode", "模式"],
  level: ["Thinking", "思考强度"],
  used: ["{share}% of the window · {tokens} tokens · cost {cost}", "上下文 {share}% · {tokens} token · 费用 {cost}"],
  suggestions: ["Suggestions", "建议"],
  goal: ["Goal", "目标"],
  dropGoal: ["Give up the goal", "放弃目标"],
  todos: ["To do: {done} of {count} done", "待办：已完成 {done}/{count}"],
  spanTokens: ["{input} in, {cached} cached, {output} out", "输入 {input}，缓存 {cached}，输出 {output}"],
  structure: ["Tempo, meter or markers", "速度、拍号或标记"],
})
addWords("waiting", {
  approval: ["Allow this?", "允许此操作吗？"],
  mode: ["Change to {mode} mode?", "切换到{mode}模式吗？"],
  once: ["Approve", "批准"],
  chat: ["Approve for this chat", "本对话内批准"],
  edit: ["Edit", "修改"],
  run: ["Run as edited", "按修改后的运行"],
  reject: ["Reject", "拒绝"],
  respond: ["Respond", "回应"],
  answer: ["Answer", "回答"],
  skip: ["Skip", "跳过"],
  words: ["Your own words", "你的回答"],
  instead: ["Or say what to do instead", "或说明应该怎么做"],
  arguments: ["Arguments", "参数"],
})
