import { addWords } from "@/i18n"

addWords("logins", {
  title: ["Account", "账户"],
  used: ["You use {used} MB of storage.", "你已使用 {used} MB 存储空间。"],
  usedOf: ["You use {used} of your {most} MB of storage.", "你已使用 {used} MB，共 {most} MB 存储空间。"],
  password: ["Password", "密码"],
  old: ["Current password", "当前密码"],
  new: ["New password", "新密码"],
  newHint: ["Changing it signs your other devices out.", "修改后，你的其他设备将退出登录。"],
  change: ["Change password", "修改密码"],
  changed: ["Your password is changed.", "密码已修改。"],
  devices: ["Logins and paired devices", "登录与已配对的设备"],
  current: ["This device", "本设备"],
  paired: ["Paired", "已配对"],
  unknown: ["Another program", "其他程序"],
  revoke: ["Revoke", "吊销"],
  pair: ["Pair a phone", "配对手机"],
  code: ["QR code", "二维码"],
  scan: [
    "Scan this with the phone's camera. It signs one device in as you, within {minutes} minutes.",
    "用手机相机扫描。它可在 {minutes} 分钟内让一台设备以你的身份登录。",
  ],
  trust: ["The first time, have the phone trust this computer", "首次使用时，先让手机信任这台电脑"],
  download: [
    "On the phone, open {address}, go past the warning this once, and save the certificate.",
    "在手机上打开 {address}，仅这一次忽略警告，并保存证书。",
  ],
  iphone: [
    "iPhone: Settings, Profile Downloaded, Install. Then General, About, Certificate Trust Settings, and switch ATRI on.",
    "iPhone：设置、已下载描述文件、安装。然后在通用、关于本机、证书信任设置中打开 ATRI。",
  ],
  android: [
    "Android: in Settings, search for “CA certificate”, and choose the file.",
    "Android：在设置中搜索“CA 证书”，并选择该文件。",
  ],
  fingerprint: [
    "It vouches for this computer alone. Check that its SHA-256 fingerprint is:",
    "它只为这台电脑作证。请核对其 SHA-256 指纹：",
  ],
  pairing: ["Pairing this device…", "正在配对此设备…"],
  invited: ["Choose the name and the password that you will sign in with.", "请选择你用来登录的用户名和密码。"],
})

addWords("members", {
  title: ["Members", "成员"],
  about: [
    "Each member has their own projects, chats and files, and what others share with them.",
    "每位成员拥有自己的工程、对话和文件，以及他人共享的内容。",
  ],
  none: ["You are alone here. Invite your band or your class.", "这里只有你。邀请你的乐队或班级吧。"],
  invite: ["Invite", "邀请"],
  username: ["Name of the new member", "新成员的用户名"],
  link: ["Link for {name}", "给 {name} 的链接"],
  once: [
    "Pass this on. It works once, within 7 days, and is shown only now.",
    "请转交此链接。它在 7 天内可用一次，且只显示这一次。",
  ],
  copy: ["Copy", "复制"],
  copied: ["Copied.", "已复制。"],
  waiting: ["Has yet to choose a password", "尚未设置密码"],
  disabled: ["Disabled", "已停用"],
  facts: ["{used} of {most} MB", "{used} / {most} MB"],
  last: ["signed in {time}", "登录于 {time}"],
  quotas: ["Quotas", "配额"],
  storage_mb: ["Storage in MB", "存储空间（MB）"],
  most_runs: ["Agents at work at once", "同时工作的智能体数"],
  most_runsHint: ["Further turns and subagents wait for these.", "更多的回合和子智能体将排队等候。"],
  most_jobs: ["Renders at once", "同时渲染数"],
  reset: ["Reset password", "重置密码"],
  sureReset: ["End the password, logins and tokens of {name}?", "要终止 {name} 的密码、登录和令牌吗？"],
  disable: ["Disable", "停用"],
  enable: ["Enable", "启用"],
  remove: ["Remove", "移除"],
  sureRemove: [
    "Remove {name}, and delete their projects, chats and files for good? Projects that they shared pass to those who have them. Disabling keeps everything.",
    "要移除 {name} 并永久删除其工程、对话和文件吗？已共享的工程会转给共享对象。停用则会保留一切。",
  ],
})
