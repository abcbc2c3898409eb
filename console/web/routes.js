// The console's sections, in the order of the sidebar.
/** @import { Permission } from "./session.js" */
import { ArticlePage } from "./article.js";
import { ArticlesPage } from "./articles.js";
import { CustomerPage } from "./customer.js";
import { HealthPage } from "./health.js";
import { InboxPage } from "./inbox.js";
import { KeysPage } from "./keys.js";
import { LocksPage } from "./locks.js";
import { OrderPage } from "./order.js";
import { OrdersPage } from "./orders.js";
import { OverviewPage } from "./overview.js";
import { PackingPage, PackingSlipPage } from "./packing.js";
import { StockPage } from "./stock.js";
import { WalletPage } from "./wallet.js";
import { WalletsPage } from "./wallets.js";
import { WebhookPage, WebhooksPage } from "./webhooks.js";

/** Where each role's day begins, if not at the list of orders. @type {Record<string, string>} */
const HOMES = { admin: "overview", reader: "overview", warehouse: "packing", editor: "articles" };

/** @param {string} role */
export const homeOf = (role) => HOMES[role] ?? "orders";

/**
 * #/orders shows `list`, and #/orders/7 shows `one`. A page gets `id` and `query`. Without a label, a section is not in the sidebar.
 * `apart` begins the sections that are about the server, and not about the shop.
 * @type {{path: string, label?: string, needs: Permission, list?: Function, one?: Function, icon?: string, apart?: boolean}[]}
 */
export const SECTIONS = [
  { path: "overview", label: "Overview", needs: "read", list: OverviewPage, icon: "M3 17h14M5 14V9M10 14V3M15 14V7" },
  { path: "orders", label: "Orders", needs: "readOrders", list: OrdersPage, one: OrderPage, icon: "M10 2l7 4v8l-7 4-7-4V6zM3 6l7 4 7-4M10 10v8" },
  { path: "attention", label: "Needs attention", needs: "read", list: InboxPage, icon: "M5 18V3h11l-3 4 3 4H5" },
  { path: "packing", label: "To pack", needs: "seeAllOrders", list: PackingPage, one: PackingSlipPage, icon: "M3 7h14v10H3zM3 7l2-4h10l2 4M8 11h4" },
  { path: "stock", label: "Stock", needs: "seeAllOrders", list: StockPage, icon: "M3 11h6v6H3zM11 11h6v6h-6zM7 3h6v6H7z" },
  { path: "customer", needs: "seeAllOrders", list: CustomerPage },
  { path: "wallets", label: "Wallets", needs: "readWallets", list: WalletsPage, one: WalletPage, icon: "M3 6h14v10H3V4h12v2M13 11h1" },
  { path: "articles", label: "Articles", needs: "readArticles", list: ArticlesPage, one: ArticlePage, icon: "M4 2h8l4 4v12H4zM7 10h6M7 14h6" },
  { path: "locks", label: "Locks", apart: true, needs: "read", list: LocksPage, icon: "M4 9h12v8H4zM7 9V6a3 3 0 016 0v3" },
  { path: "webhooks", label: "Webhooks", needs: "administer", list: WebhooksPage, one: WebhookPage, icon: "M17 3L3 9l6 2 2 6zM9 11l8-8" },
  { path: "keys", label: "Keys", needs: "administer", list: KeysPage, icon: "M9 11a3.5 3.5 0 10-5 5 3.5 3.5 0 005-5l8-8M14 6l2.5 2.5" },
  { path: "health", label: "Health", needs: "read", list: HealthPage, icon: "M2 10h4l2-6 4 12 2-6h4" },
];
