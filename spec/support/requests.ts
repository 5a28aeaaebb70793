export const isWrite = ({ method, service }) => !['GET', 'HEAD'].includes(method) && service !== 'identity';
