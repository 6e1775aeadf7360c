import MarkdownIt from "markdown-it"

// No HTML, and no images: a remote image would carry whatever a model put in its address.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable("image")
markdown.renderer.rules.link_open = (tokens, index, options, _, renderer) => {
  tokens[index].attrSet("target", "_blank")
  tokens[index].attrSet("rel", "noopener noreferrer")
  return renderer.renderToken(tokens, index, options)
}

export const toHtml = (text: string) => markdown.render(text)
