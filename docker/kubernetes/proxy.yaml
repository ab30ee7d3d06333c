apiVersion: v1
kind: Service
metadata:
  name: bitstep-proxy
spec:
  type: LoadBalancer
  selector:
    app: bitstep-proxy
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: bitstep-proxy
spec:
  replicas: 2
  selector:
    matchLabels:
      app: bitstep-proxy
  template:
    metadata:
      labels:
        app: bitstep-proxy
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: haproxy
          image: haproxy:3.0.11
          # HAProxy's resolver does not search, so the servers' names are written in full.
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - {name: BITSTEP_BIND, value: ":8443"}
            - {name: BITSTEP_CERTIFICATE, value: /etc/bitstep-tls/site.pem}
            - name: BITSTEP_SERVER_0
              value: bitstep-0.bitstep.$(NAMESPACE).svc.cluster.local:7351
            - name: BITSTEP_SERVER_1
              value: bitstep-1.bitstep.$(NAMESPACE).svc.cluster.local:7351
            - name: BITSTEP_SERVER_2
              value: bitstep-2.bitstep.$(NAMESPACE).svc.cluster.local:7351
          ports:
            - {name: https, containerPort: 8443}
          readinessProbe:
            tcpSocket: {port: https}
          volumeMounts:
            - {name: config, mountPath: /usr/local/etc/haproxy}
            - {name: tls, mountPath: /etc/bitstep-tls}
      volumes:
        - name: config
          configMap: {name: bitstep-proxy}
        - name: tls
          secret: {secretName: bitstep-tls}
