// This runs inside the Actor's process, ahead of its code.
import { appendFileSync } from 'node:fs';
import { ORDERS_VARIABLE, type PreloadEvent, type PreloadOrders } from './protocol.js';
import { steerSockets } from './sockets.js';
import { watchThrows } from './throws.js';

const orders: PreloadOrders = JSON.parse(process.env[ORDERS_VARIABLE] ?? '');
const note = (event: PreloadEvent) => appendFileSync(orders.eventsFile, `${JSON.stringify(event)}\n`);

steerSockets(orders, note);
if (orders.watchesThrows) watchThrows(note);
