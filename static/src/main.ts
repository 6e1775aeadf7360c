import { createApp } from "vue"
import App from "./App.vue"
import { i18n } from "./i18n"
import "./ui/theme.css"
import { toast } from "./ui/toasts"

const app = createApp(App)
// Vue catches what its handlers and watchers throw, so the page's own event never hears of it.
app.config.errorHandler = (error) => (console.error(error), toast(error as Error))
addEventListener("unhandledrejection", (event) => toast(event.reason))
app.use(i18n).mount("#app")
