import { fault } from '../core/faults.js';
import { ok, type Service } from '../core/service.js';

const IMAGE = { id: '5a9db0c5-1ab0-4000-8000-000000000001', name: 'lab-image', status: 'active', visibility: 'public' };

/** As much of Glance as booting a server takes: one public image, named as on the lab. */
export const image: Service = {
  name: 'image',
  type: 'image',
  product: 'glance',
  base: '',
  refuse: fault,
  open: {},
  routes: { 'GET /v2/images': () => ok({ images: [IMAGE] }) },
};
