export const joined = (folder: string, name: string) => (folder ? `${folder}/${name}` : name)
export const folderOf = (path: string) => path.split("/").slice(0, -1).join("/")
export const fileAddress = (path: string) => `/files/${path.split("/").map(encodeURIComponent).join("/")}`
export const contentAddress = (path: string, save = false) =>
  `/api/files/content?${new URLSearchParams({ path, save: String(save) })}`

export const download = (href: string) => Object.assign(document.createElement("a"), { href, download: "" }).click()
