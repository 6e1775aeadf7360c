export const joined = (folder: string, name: string) => (folder ? `${folder}/${name}` : name)
export const folderOf = (path: string) => path.split("/").slice(0, -1).join("/")
export const fileAddress = (path: string) => `/files/${path.split("/").map(encodeURIComponent).join("/")}`
export const contentAddress = (path: string, save = false) =>
  `/api/files/content?${new URLSearchParams({ path, save: String(save) })}`

export const download = (href: string) => Object.assign(document.createElement("a"), { href, download: "" }).click()

export function pickFiles(options: { accept?: string; webkitdirectory?: boolean } = {}): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, ...options })
  input.click()
  return new Promise((resolve) => (input.onchange = input.oncancel = () => resolve([...(input.files ?? [])])))
}
