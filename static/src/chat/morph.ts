const isAlike = (a: Node, b: Node) => a.cloneNode().isEqualNode(b.cloneNode())

/** Makes a node's children like another's. Text that has only grown keeps its lines and what is selected in it. */
export function morph(shown: Node, wanted: Node) {
  const [olds, news] = [[...shown.childNodes], [...wanted.childNodes]]
  news.forEach((fresh, index) => {
    const old = olds[index]
    if (!old) shown.appendChild(fresh)
    else if (old.isEqualNode(fresh)) return
    else if (old instanceof Text && fresh instanceof Text && fresh.data.startsWith(old.data))
      old.appendData(fresh.data.slice(old.length))
    else if (isAlike(old, fresh)) morph(old, fresh)
    else old.replaceWith(fresh)
  })
  olds.slice(news.length).forEach((old) => old.remove())
}
