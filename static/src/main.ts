import { createApp } from "vue"
import App from "./App.vue"
import { i18n } from "./i18n"
import "./ui/theme.css"

createApp(App).use(i18n).mount("#app")
